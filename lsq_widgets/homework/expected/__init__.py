"""All that can work out a right answer. The grader keeps this folder from students' code."""
