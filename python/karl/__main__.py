import sys

from karl._cli import main

sys.exit(main())
