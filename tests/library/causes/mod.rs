//! Root causes, renames and shifts.

mod growth;
mod property;
mod real;
mod renames;
mod review;
mod roots;
mod shifts;
mod world;
