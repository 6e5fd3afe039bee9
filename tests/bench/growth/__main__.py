"""Write one shape into a folder, to profile it: python3 -m growth NAME FOLDER [SCALE]"""

import sys
from pathlib import Path

from . import SHAPES

chosen = SHAPES[sys.argv[1]]
chosen.write(Path(sys.argv[2]), chosen.size * int(sys.argv[3] if sys.argv[3:] else 1))
print("bake", chosen.command)
