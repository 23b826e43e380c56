//! A workspace for JavaScript. JSON crosses the border as text.
//!
//! The library's calls block, and JavaScript's files and network do not. So a call is an attempt:
//! what it lacks is noted, and it fails there. JavaScript fetches all that was noted, and makes the
//! call again. Only an attempt that lacked nothing has an answer or an effect.

mod calls;
mod editor;
mod engine;
mod exchange;
mod files;
#[cfg(feature = "full")]
mod online;
mod server;
mod store;

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// JavaScript's hold on the attempt that is running.
    #[derive(Debug)]
    pub type Monitor;

    #[wasm_bindgen(method, js_name = isCancelled)]
    fn is_cancelled(this: &Monitor) -> bool;

    #[wasm_bindgen(method)]
    fn panicked(this: &Monitor, message: &str);

    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn milliseconds() -> f64;
}

thread_local! {
    static MONITOR: RefCell<Option<Monitor>> = const { RefCell::new(None) };
}

/// One workspace, with all that has been fetched for it.
#[wasm_bindgen]
#[expect(missing_debug_implementations, reason = "only JavaScript holds it")]
pub struct Engine(engine::Engine);

#[wasm_bindgen]
impl Engine {
    /// A workspace that has read nothing yet.
    ///
    /// # Errors
    /// If the options are not valid.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Self, JsError> {
        std::panic::set_hook(Box::new(|panic| {
            MONITOR.with_borrow(|monitor| {
                monitor.iter().for_each(|it| it.panicked(&panic.to_string()))
            });
        }));
        Ok(Self(
            engine::Engine::new(serde_json::from_str(options)?)
                .map_err(|it| JsError::new(&it.message))?,
        ))
    }

    /// Takes what an attempt lacked: a file's bytes, a folder's entries as JSON, or why there are none.
    ///
    /// # Errors
    /// If it is not what an attempt can lack.
    pub fn supply(
        &mut self,
        wanted: &str,
        bytes: Vec<u8>,
        failure: Option<String>,
    ) -> Result<(), JsError> {
        Ok(self.0.supply(serde_json::from_str(wanted)?, failure.map_or(Ok(bytes), Err))?)
    }

    /// Makes one attempt at a call, given the replies to the requests that it has made so far.
    ///
    /// # Errors
    /// If the outcome cannot be written as JSON. A call's own failure is in its outcome.
    pub fn attempt(
        &mut self,
        call: &str,
        replies: &str,
        monitor: Monitor,
    ) -> Result<String, JsError> {
        MONITOR.set(Some(monitor));
        Ok(serde_json::to_string(&self.0.attempt(call, serde_json::from_str(replies)?))?)
    }
}

/// There is one thread, and a panic ends the module.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
