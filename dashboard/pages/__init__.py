"""One thin file a page. `app.py` lists them."""
