//! What the real rust-analyzer makes of annotated fns.

use std::io::BufReader;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};
use support::scratch::Crate;

/// Every place for an attribute, `@`. The editor asks for completions after each `text.`.
const ITEMS: &str = "
@ pub async fn free(text: String, (a, _): (u8, u8)) -> usize { text.len() + usize::from(a) }
@ pub async fn generic<T: Send>(text: String, value: T) -> T { let _ = text.len(); value }
@ pub fn returning(text: String) -> impl Future<Output = usize> { async move { text.len() } }
pub struct View<'a>(&'a str);
impl<'a> View<'a> { @ pub async fn lone(&self, text: String) -> &'a str { let _ = text.len(); self.0 } }
@ impl View<'_> { pub async fn block(&self, text: String) -> usize { text.len() } }
pub trait Job { @ async fn default(&self, text: String) -> usize { text.len() } }
impl Job for u8 { @ async fn default(&self, text: String) -> usize { text.len() } }
@ impl Job for u16 { async fn default(&self, text: String) -> usize { text.len() } }
pub struct Pool<T>(T);
impl<T: Send> Pool<T> { @ pub async fn close(self, text: String) -> T { let _ = text.len(); self.0 } }
pub async fn caller() -> usize { free(String::new(), (1, 2)).await + View(\"\").block(String::new()).await }
";

const FORMS: [&str; 6] = [
    "compact",
    "size_budget(4096)",
    "auto_box",
    "auto_box(always)",
    "auto_box(inline = 64)",
    "auto_box(dyn)",
];

#[test]
#[ignore = "needs rust-analyzer and the standard library's source"]
fn rust_analyzer_shows_no_false_error_and_completes_a_half_typed_body() {
    let source = String::from_iter(FORMS.iter().enumerate().map(|(at, form)| {
        let items = ITEMS.replace('@', &format!("#[future_size::{form}]"));
        format!("#[allow(async_fn_in_trait)] pub mod form{at} {{{items}}}\n")
    }));
    let mut library = Crate::new("edited");
    library.library(&source).cargo("check").clean();
    let mut editor = Editor::open(&library, &source);
    assert_eq!(editor.errors(), [""; 0]);

    // Unsaved, so that each fn is on the line where the file has another.
    editor.edit(&format!("\n{source}"));
    assert_eq!(editor.errors(), [""; 0]);
    editor.edit(&format!("{source}fn wrong() -> u8 {{ \"\" }}"));
    assert_eq!(editor.errors().len(), 1, "it does report errors");

    let half_typed = source.replace("text.len()", "text.");
    editor.edit(&half_typed);
    for (line, text) in half_typed.lines().enumerate() {
        if let Some(start) = text.find("text.") {
            let offered = editor.completions(line, start + "text.".len());
            assert!(offered.contains("\"capacity"), "line {line}: {text}");
        }
    }
}

struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    file: Value,
    version: i32,
}

impl Editor {
    fn open(library: &Crate, text: &str) -> Self {
        let mut server = Command::new("rust-analyzer")
            .env("CARGO_TARGET_DIR", library.target_folder())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let root = format!("file://{}", library.folder().display());
        let mut editor = Self {
            input: server.stdin.take().unwrap(),
            output: BufReader::new(server.stdout.take().unwrap()),
            server,
            file: json!(format!("{root}/src/lib.rs")),
            version: 0,
        };
        let start = json!({
            "rootUri": root,
            "capabilities": { "experimental": { "serverStatusNotification": true } },
            "initializationOptions": { "checkOnSave": false, "cachePriming": { "enable": false } },
        });
        editor.ask("initialize", start);
        editor.tell("initialized", json!({}));
        let status = editor.wait(|message| match message {
            Message::Notification(it) if it.params["quiescent"] == true => Some(it.params),
            _ => None,
        });
        assert_eq!(status["health"], "ok", "{status}");
        let document =
            json!({ "uri": editor.file, "languageId": "rust", "version": 0, "text": text });
        editor.tell("textDocument/didOpen", json!({ "textDocument": document }));
        editor
    }

    fn edit(&mut self, text: &str) {
        self.version += 1;
        let document = json!({ "uri": self.file, "version": self.version });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.tell("textDocument/didChange", change);
    }

    fn errors(&mut self) -> Vec<String> {
        let document = json!({ "textDocument": { "uri": self.file } });
        let report = self.ask("textDocument/diagnostic", document);
        let items = report["items"].as_array().unwrap().iter();
        let is_shown = |item: &&Value| item["severity"].as_u64().unwrap() <= 2;
        items.filter(is_shown).map(Value::to_string).collect()
    }

    fn completions(&mut self, line: usize, character: usize) -> String {
        let position = json!({ "line": line, "character": character });
        let place = json!({ "textDocument": { "uri": self.file }, "position": position });
        self.ask("textDocument/completion", place).to_string()
    }

    fn tell(&mut self, method: &str, parameters: Value) {
        let message = Message::from(Notification::new(method.into(), parameters));
        message.write(&mut self.input).unwrap();
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        /// The server dropped the request for a change, and wants it again.
        const RETRY: [i32; 2] = [-32801, -32802];
        let message = Message::from(Request::new(0.into(), method.into(), &parameters));
        message.write(&mut self.input).unwrap();
        let response: Response = self.wait(|message| match message {
            Message::Response(response) => Some(response),
            _ => None,
        });
        let response = serde_json::to_value(response).unwrap();
        match &response["error"] {
            Value::Null => response["result"].clone(),
            error if RETRY.iter().any(|code| error["code"] == *code) => {
                self.ask(method, parameters)
            }
            error => panic!("{method}: {error}"),
        }
    }

    fn wait<T>(&mut self, wanted: impl Fn(Message) -> Option<T>) -> T {
        let mut messages = std::iter::from_fn(|| Message::read(&mut self.output).unwrap());
        messages.find_map(wanted).expect("the server has ended")
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
