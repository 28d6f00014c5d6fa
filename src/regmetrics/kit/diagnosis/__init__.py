"""Why an answer is wrong, in words for the student."""
