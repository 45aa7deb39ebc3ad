"""One module a file format; each turns a file into plain records, or back."""
