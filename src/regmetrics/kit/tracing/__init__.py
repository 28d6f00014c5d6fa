"""Replaying a student's code, and finding where it leaves the formula.

The formula of the MAE has three steps: the errors, their sizes, and the mean of those. On
y = [50, 60] and p = [52, 56] they give [-2, 4], [2, 4] and 3. A student writes:

    e = y - p                 [-2, 4]
    big = e ** 2 / 2          [4, 16], then [2, 8]
    return big.mean()         5

An expression *is right* if it has the value of a step, as `y - p` has. An expression *stands for*
a step if the rest of the formula, carried on from its value, comes to the student's own result.
The mean of [2, 8] is 5, so `e ** 2 / 2` stands for the sizes, and all that follows it is sound.
The fault lies between the first expression that stands for a step and the right ones that it
comes from.

In the student's process, `recording` answers a request with the values that `replay` observes,
within `allowlist` and `budget`. They cross as a `trace`. In the check, `matches` holds them
against the `steps`, and `fault` says where the code leaves them. Nothing here words a message.
"""
