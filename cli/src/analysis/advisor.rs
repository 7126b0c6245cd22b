//! What advice and plans are made from: the model, and the code behind it.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};

use super::code::Code;
use super::graph::Definition;
use super::routes::Routes;
use crate::flow::Flow;
use crate::model::{Future, FutureId, Program};
use crate::name::Form;

pub(crate) struct Advisor<'a> {
    pub(crate) program: &'a Program,
    pub(super) code: &'a dyn Code,
    pub(super) holders: Vec<Vec<FutureId>>,
    definitions: HashMap<(Definition, bool), Vec<FutureId>>,
    bodies: Vec<OnceCell<Option<Body>>>,
    unread: RefCell<BTreeSet<FutureId>>,
}

pub(super) struct Body {
    pub flow: Flow,
    pub routes: Routes,
}

impl<'a> Advisor<'a> {
    pub(crate) fn new(program: &'a Program, code: &'a dyn Code) -> Self {
        let mut definitions = HashMap::<_, Vec<_>>::new();
        for future in program.futures.iter().filter(|future| future.is_own()) {
            let key = (future.definition(), future.is_folded);
            definitions.entry(key).or_default().push(future.id);
        }
        Advisor {
            program,
            code,
            holders: program.holders(),
            definitions,
            bodies: program.futures.iter().map(|_| OnceCell::new()).collect(),
            unread: RefCell::default(),
        }
    }

    /// The user's futures whose bodies were needed and could not be read. With them the advice
    /// might have been different.
    pub(crate) fn unread(&self) -> Vec<&'a Future> {
        let unread = self.unread.borrow();
        unread.iter().map(|id| &self.program[*id]).collect()
    }

    /// All the futures that an edit to the code of `future` changes.
    pub(crate) fn instantiations(&self, future: &Future) -> Vec<&'a Future> {
        let ids = self
            .definitions
            .get(&(future.definition(), future.is_folded));
        let ids = ids.map_or(std::slice::from_ref(&future.id), Vec::as_slice);
        ids.iter().map(|id| &self.program[*id]).collect()
    }

    pub(super) fn body(&self, future: &Future) -> Option<&Body> {
        let read = || {
            let flow = self.code.flow(future);
            let flow = flow.filter(|flow| flow.resumes.len() == future.states.len());
            let has_body = !matches!(future.name.form, Form::Returned | Form::Type);
            if flow.is_none() && future.is_own() && has_body {
                self.unread.borrow_mut().insert(future.id);
            }
            let routes = Routes::new(flow.as_ref()?);
            Some(Body {
                flow: flow?,
                routes,
            })
        };
        self.bodies[future.id.0].get_or_init(read).as_ref()
    }
}
