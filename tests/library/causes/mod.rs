//! Root causes, renames and shifts.

mod growth;
mod property;
mod real;
mod renames;
mod roots;
mod shifts;
mod world;
