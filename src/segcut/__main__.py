"""`python -m segcut` is the `segcut` command."""

from segcut.cli import main

if __name__ == "__main__":
    main()
