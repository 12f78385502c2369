//! Tests of the library through its public API, one module for each topic.

#![cfg(test)]

mod alike;
mod brevity;
mod causes;
mod compare;
mod corpus;
mod documents;
mod faults;
mod filter;
mod folding;
mod grouping;
mod growth;
mod input;
mod json_schema;
mod limits;
mod mismatches;
mod pairing;
mod paths;
mod producers;
mod rules;
mod secret_copies;
mod secret_marks;
mod secret_reach;
mod secret_rotation;
mod status;
mod support;
mod values;
