"""The commands of a course's author: `new`, `add`, `build` and `solutions`."""
