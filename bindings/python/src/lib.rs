//! Carries a [`plandiff::Request`] from Python to the library, and its result back.

use pyo3::pymodule;

#[pymodule]
mod _native {
    use std::{panic, thread};

    use plandiff::{Refusal, Request};
    use pyo3::prelude::*;
    use pyo3::pybacked::PyBackedBytes;

    pyo3::import_exception!(plandiff, Error);

    /// Four times what the deepest plan allowed takes in a debug build.
    const STACK_BYTES: usize = 8 << 20;

    type Inputs = Vec<PyBackedBytes>;

    #[pyfunction]
    fn render(py: Python<'_>, plans: Inputs, schemas: Inputs, settings: &str) -> PyResult<String> {
        aside(py, || request(plans, schemas, settings).render().map_err(raise))
    }

    #[pyfunction]
    fn diff(py: Python<'_>, plans: Inputs, schemas: Inputs, settings: &str) -> PyResult<Py<PyAny>> {
        aside(py, || {
            let json = request(plans, schemas, settings).document().map_err(raise)?;
            // Python's parser recurses too, so it needs the large stack as well.
            Python::attach(|py| Ok(py.import("json")?.call_method1("loads", (json,))?.unbind()))
        })
    }

    fn request(plans: Inputs, schemas: Inputs, settings: &str) -> Request {
        let mut request = Request::new(settings);
        for input in plans {
            request.add_plan(&*input);
        }
        for input in schemas {
            request.add_schemas(&*input);
        }
        request
    }

    /// Runs `work` without the GIL, on a thread of its own: the caller's stack may be as small as
    /// 32 KiB. No thread outlives the call, so a process may fork after it.
    fn aside<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
        py.detach(|| {
            thread::scope(|scope| {
                let worker = thread::Builder::new().stack_size(STACK_BYTES);
                let result = worker.spawn_scoped(scope, work)?.join();
                result.unwrap_or_else(|payload| panic::resume_unwind(payload))
            })
        })
    }

    #[expect(clippy::needless_pass_by_value, reason = "`map_err` passes it by value")]
    fn raise(refusal: Refusal) -> PyErr {
        Error::new_err(refusal.to_string())
    }
}
