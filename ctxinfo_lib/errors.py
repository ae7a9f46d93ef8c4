"""The one error for problems that a user can put right."""


class UserError(Exception):
    """Bad input or a missing resource. The message names the cause."""

    def _render_traceback_(self) -> list[str]:
        # IPython's hook: a notebook shows the message without the library's stack.
        return [f"{type(self).__name__}: {self}"]
