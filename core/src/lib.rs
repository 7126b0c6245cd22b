//! Keeps async futures small.
#![no_std]
