"""The experiment as participants meet it: its steps, their storage, the server, and the page in page/."""
