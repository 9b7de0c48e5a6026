"""The code that shares a process with a student's. It is copied into the sandbox as `lsq_inside`.

It holds no test and decides no mark, and it imports nothing else of the grader.
"""
