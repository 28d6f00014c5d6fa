"""The commands of a course's author: `build`, `add` and `solutions`."""
