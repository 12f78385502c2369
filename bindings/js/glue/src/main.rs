//! Writes the JavaScript around a module: `glue MODULE FOLDER`.
//!
//! The generator must be of the very version that the module was built with. As a member of the
//! same workspace it always is, and nothing has to be installed.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        return Err("usage: glue MODULE FOLDER".into());
    };
    Bindgen::new()
        .input_path(module)
        .out_name("plandiff")
        .web(true)?
        .typescript(true)
        .reset_state_function(true)
        .remove_name_section(true)
        .generate(folder)?;
    Ok(())
}
