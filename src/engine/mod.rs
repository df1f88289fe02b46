//! The Prolog machine, its built-ins and its library.
