//! The command's wiring: flags, files, other programs and exit statuses. What the formats print
//! is tested through the library.

#![cfg(test)]
#![cfg(feature = "cli")]

mod compare;
mod docs;
mod formats;
mod gates;
mod input;
mod monorepos;
#[cfg(target_os = "linux")]
mod recipes;
mod rules;
#[cfg(unix)]
mod saved_plans;
mod support;
#[cfg(target_os = "linux")]
mod terminal;
mod usage;
