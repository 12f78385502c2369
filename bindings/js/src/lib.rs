//! Carries a [`plandiff::Request`] from JavaScript to the library, and its result back.

#![expect(clippy::missing_errors_doc, reason = "the library documents them")]

use wasm_bindgen::prelude::*;

/// See [`plandiff::Request`].
#[wasm_bindgen]
pub struct Request(plandiff::Request);

#[wasm_bindgen]
impl Request {
    #[wasm_bindgen(constructor)]
    #[must_use]
    pub fn new(settings: String) -> Self {
        Self(plandiff::Request::new(settings))
    }

    #[wasm_bindgen(js_name = addPlan)]
    pub fn add_plan(&mut self, input: Vec<u8>) {
        self.0.add_plan(input);
    }

    #[wasm_bindgen(js_name = addSchemas)]
    pub fn add_schemas(&mut self, input: Vec<u8>) {
        self.0.add_schemas(input);
    }

    pub fn render(self) -> Result<String, JsError> {
        Ok(self.0.render()?)
    }

    pub fn document(self) -> Result<String, JsError> {
        Ok(self.0.document()?)
    }
}
