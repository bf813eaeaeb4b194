"""Loaded by the short-lived Python processes that the suite starts, but not by a reader's agent.

Much of their time would go on the cycle collector walking the SDK's classes, at import and at exit.
"""

import atexit
import gc

gc.disable()
atexit.register(gc.freeze)
