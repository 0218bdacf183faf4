"""Print the figures of docs/grading.md: ``python -m tests.grading.copying.measure``."""

import random
from time import process_time

from clusterlab.course import Course
from clusterlab.runner.master import read_master
from tests.checkout import CHECKOUT
from tests.grading.copying.hand_ins import CLASS, COPIES, outcome, pairs, records
from tests.grading.made_up import NAME

master, rng = read_master(Course.open(CHECKOUT), NAME), random.Random(0)
for kind in COPIES:
    print("{}: {} of 20 copies, {} innocent pairs".format(kind, *outcome(master, kind)))
for size in (180, 1800):
    mixed = [{cell: rng.choice(CLASS)[cell] for cell in CLASS[0]} for _ in range(size)]
    work, start = records(mixed), process_time()
    pairs(master, work)
    print(f"{size} hand-ins, mixed from those answers: {process_time() - start:.2f} s")
