"""The operator's sign-in, and the one way in which a page changes anything."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from cropyield_core.errors import CropyieldError
from cropyield_core.sharing import Doorkeeper
from cropyield_core.workspace import Workspace
from dashboard.text import literal

_SIGNED_IN = "signed-in"
_DOORKEEPER = Doorkeeper()


def session_workspace() -> Workspace:
    """On a shared dashboard the gate refuses it, until this browser tab has signed in."""
    workspace = Workspace.open()
    return replace(workspace, read_only=False) if st.session_state.get(_SIGNED_IN) is _DOORKEEPER else workspace


def action_button(label: str, **options: Any) -> bool:
    """Greyed for a visitor as a courtesy. It is the gate that refuses."""
    return st.button(label, disabled=session_workspace().read_only, **options)


def act(action: Callable[[Workspace], object]) -> None:
    try:
        action(session_workspace())
    except CropyieldError as error:
        st.error(literal(str(error)))
    else:
        st.rerun()


def offer_sign_in() -> None:
    if not Workspace.open().read_only:
        return
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        if not session_workspace().read_only:
            st.button("Sign out", icon=":material/lock_open:", on_click=st.session_state.pop, args=[_SIGNED_IN, None])
            return
        st.caption("Only the operator can make changes.", width="content")
        with st.popover("Sign in", icon=":material/lock:"), st.form("sign-in", clear_on_submit=True, border=False):
            typed = st.text_input("The operator's password", type="password")
            if st.form_submit_button("Unlock", type="primary"):
                act(lambda _: _sign_in(typed))


def _sign_in(typed: str) -> None:
    _DOORKEEPER.check(typed)
    # An object, since a browser can set a key of its session to a plain value.
    st.session_state[_SIGNED_IN] = _DOORKEEPER
