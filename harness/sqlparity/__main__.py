"""`python -m sqlparity`."""

from sqlparity._cli.main import main

if __name__ == "__main__":
    main()
