"""Makes a compiled script into a function or procedure that a database keeps."""
