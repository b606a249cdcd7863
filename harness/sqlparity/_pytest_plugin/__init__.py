"""The pytest plugin. Only `hooks` is loaded for a project that has no suite."""
