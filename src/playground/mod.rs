//! The playground's side of WebAssembly. Its worker hands over a request as JSON, and gets a reply.
//!
//! `playground/page/protocol.ts` describes both. A request holds the whole program, so that the page can stop any
//! work by ending the worker, and lose nothing but what was asserted at the prompt.

mod commands;
mod prompt;
mod reply;

use std::io::{self, Write};

use serde_json::Value;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::api::{Data, Fault, Header, Limits, Origin, Rules, Sources, Streams};
use reply::Reply;

/// A module can address 4 GB, and a table needs room beside itself to grow.
const MEMORY: usize = 1 << 30;

#[wasm_bindgen]
extern "C" {
    /// Shows what the program prints, as it does so.
    #[wasm_bindgen(js_namespace = host)]
    fn print(text: &str);

    /// Says how far a search has come.
    #[wasm_bindgen(js_namespace = host)]
    fn progress(text: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| print(&format!("{panic}\n"))));
}

#[wasm_bindgen]
pub fn respond(request: &str) -> String {
    let request = Request(serde_json::from_str(request).unwrap_or_default());
    let mut reply = Reply::default();
    let outcome = match request.text("command") {
        "lint" => commands::lint(&request, &mut reply),
        "path" => commands::path(&request, &mut reply),
        "solve" => commands::solve(&request, &mut reply),
        "check" => commands::check(&request, &mut reply),
        "explain" => commands::explain(&request, &mut reply),
        "ask" => prompt::ask(&request, &mut reply),
        "next" => {
            prompt::next(&mut reply);
            Ok(())
        }
        other => Err(crate::syntax::Diagnostic::error(format!("there is no command `{other}`")).into()),
    };
    if let Err(fault) = outcome {
        reply.fail(&fault);
    }
    reply.into_json(request.text("rules")).to_string()
}

struct Request(Value);

impl Request {
    fn text(&self, field: &str) -> &str {
        self.0[field].as_str().unwrap_or_default()
    }

    /// `None` for a box of the form that was left blank.
    fn filled(&self, field: &str) -> Option<&str> {
        Some(self.text(field).trim()).filter(|text| !text.is_empty())
    }

    fn sources(&self) -> Result<Sources, Fault> {
        let mut data = Data::default();
        if self.filled("grid").is_some() {
            data.read_grid("grid", self.text("grid").as_bytes(), Header::Auto)?;
        }
        Ok(Sources { data, rules: Some(Origin::Text(self.text("rules").into())), ..Sources::default() })
    }

    fn load(&self, reply: &mut Reply) -> Result<Rules, Fault> {
        let streams = Streams::to(|| Page, |warning| print(&format!("{warning}\n")));
        Rules::empty(streams).extended(&self.sources()?, &limits(), &mut reply.warnings)
    }
}

fn limits() -> Limits {
    Limits::new().max_memory(MEMORY)
}

/// The page, as a program's output.
struct Page;

impl Write for Page {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        print(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
