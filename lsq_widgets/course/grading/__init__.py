"""From what a class handed in to grades and feedback. docs/grading.md describes the route."""
