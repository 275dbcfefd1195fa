"""The entry point of the Hugging Face Space. `python app.py` works anywhere else too."""

from glassboard.web.app import serve

if __name__ == "__main__":
    serve()
