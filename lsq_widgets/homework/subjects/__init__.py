"""The right values and named mistakes of each topic. The grader keeps these from students' code.

An argument's name says what a question must give it: see `version.call`. A function that takes a
student's earlier answers raises ValueError if nothing can follow from them.
"""
