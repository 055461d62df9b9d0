"""The web application: the pages, and the map shapes as files that a browser fetches once."""

import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from cropyield_core.bundled import ROOT
from cropyield_core.places.geometry import MAP_FOLDER
from dashboard.district_map import SHAPES_PATH
from dashboard.host_check import HostCheck
from dashboard.loading import preload


@asynccontextmanager
async def on_start(_: st.App) -> AsyncIterator[None]:
    threading.Thread(target=preload).start()
    if url := os.environ.pop("CROPYIELD_OPEN_URL", None):
        opener = threading.Timer(0.5, webbrowser.open, [url])
        opener.daemon = True
        opener.start()
    yield


app = st.App(
    ROOT / "dashboard" / "app.py",
    routes=[Mount(f"/{SHAPES_PATH}", GZipMiddleware(StaticFiles(directory=MAP_FOLDER), compresslevel=4))],
    middleware=[Middleware(HostCheck)],
    lifespan=on_start,
)
