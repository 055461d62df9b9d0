"""The web application: the pages, and the map shapes as files that a browser fetches once."""

import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from cropyield_core.places.geometry import MAP_FOLDER
from dashboard.app import main
from dashboard.district_map import SHAPES_PATH


@asynccontextmanager
async def open_browser(_: st.App) -> AsyncIterator[None]:
    if url := os.environ.pop("CROPYIELD_OPEN_URL", None):
        opener = threading.Timer(0.5, webbrowser.open, [url])
        opener.daemon = True
        opener.start()
    yield


# Given a script instead of a function, Streamlit would run files in `pages/` without the frame around them.
app = st.App(
    main,
    routes=[Mount(f"/{SHAPES_PATH}", GZipMiddleware(StaticFiles(directory=MAP_FOLDER), compresslevel=4))],
    lifespan=open_browser,
)
