"""Pieces of HTML that the tabs share. They know nothing of any tab or of Gradio."""
