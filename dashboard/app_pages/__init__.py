"""One thin file a page. In a folder named `pages`, Streamlit would run them without the frame in `app.py`."""
