// `warptally cc` has clang read the command line's macros in place of this file, so that they
// come after the implicit headers.
