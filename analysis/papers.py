"""The papers' own results: Dutch newspaper text, scored on Dutch EuroWordNet."""

import pandas as pd


def _table(head: str, *rows: str) -> pd.DataFrame:
    return pd.DataFrame([row.split() for row in rows], columns=head.split(", "), dtype=object)


TABLES = {
    # Heylen et al. (2008), section 3 and table 1
    "heylen": _table(
        "model, pairs, Wu-Palmer, related, synonym,"
        " r with ln frequency, r with depth, R with class",
        "dep   7,479  0.62  50%  14%  0.10  0.24  0.25",
        "bow1  6,776  0.52  40%  13%  0.18  0.19  0.18",
        "bow2  6,727  0.31  16%   3%  0.22  0.22  0.23",
    ),
    # van der Plas (2008), tables 8.1 and 8.3
    "thesis_scores": _table(
        "test set, model, k = 1, k = 3, k = 5, k = 10, k = 20, k = 50",
        "HF second        0.735 0.678 0.651 0.613 0.577 0.530",
        "HF second+third  0.721 0.667 0.641 0.602 0.565 0.517",
        "HF third         0.704 0.665 0.646 0.613 0.574 0.529",
        "HF adj           0.732 0.683 0.658 0.622 0.579 0.530",
        "HF adj+senses    0.705 0.648 0.619 0.581 0.545 0.501",
        "MF second        0.644 0.603 0.583 0.552 0.525 0.486",
        "MF second+third  0.651 0.618 0.601 0.572 0.541 0.497",
        "MF third         0.630 0.607 0.593 0.567 0.539 0.504",
        "MF adj           0.563 0.523 0.506 0.486 0.461 0.431",
        "MF adj+senses    0.590 0.544 0.522 0.495 0.472 0.448",
        "LF second        0.484 0.452 0.441 0.412 0.390 0.363",
        "LF second+third  0.563 0.535 0.522 0.495 0.469 0.428",
        "LF third         0.551 0.528 0.515 0.492 0.464 0.429",
        "LF adj           0.426 0.399 0.396 0.375 0.362 0.347",
        "LF adj+senses    0.439 0.426 0.411 0.389 0.374 0.358",
    ),
    # van der Plas (2008), table 8.2, in per cent
    "thesis_relations": _table(
        "test set, model, synonym k = 1, k = 5, hypernym k = 1, k = 5, hyponym k = 1, k = 5,"
        " co-hyponym k = 1, k = 5",
        "HF second        16.27 7.06  13.45 7.71  15.43 9.74  40.35 29.57",
        "HF second+third  14.27 6.07  13.75 7.76  12.20 8.01  38.57 28.87",
        "HF third         12.10 6.36  11.37 6.84  11.99 9.24  36.91 29.49",
        "MF second        12.63 5.16   3.99 3.13   4.64 2.95  33.51 22.58",
        "MF second+third  11.48 5.54   3.83 3.35   4.32 2.82  33.33 24.10",
        "MF third          8.11 5.07   4.91 3.61   4.30 2.86  28.87 23.09",
        "LF second         5.86 2.55   1.58 1.52   0.68 0.49  17.79 12.00",
        "LF second+third   8.71 5.13   3.17 1.98   1.98 1.53  25.15 18.44",
        "LF third          7.29 4.94   2.73 2.05   1.82 1.29  24.04 18.08",
    ),
}
