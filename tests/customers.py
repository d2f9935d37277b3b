"""A bank's customers in four segments, with the columns that real tables have."""

import numpy as np
import pandas as pd


def customers(rows=400, seed=0):
    random = np.random.default_rng(seed)
    segment = random.choice(4, rows, p=[0.4, 0.3, 0.2, 0.1])

    def around(*means):
        return np.array(means)[segment] + random.normal(size=rows)

    jobs = np.array(["clerk", "manager", "student", "retired"])[segment]
    days = pd.to_timedelta(200 * around(10, 4, 16, 4), "D").round("D")
    table = pd.DataFrame(
        {
            "customer_id": [f"C{number:05}" for number in random.permutation(rows) + seed * rows],
            "age": (3 * around(12, 17, 7, 24)).round(),
            "balance": np.exp(0.4 * around(18, 25, 13, 21)).round(2),
            "visits": around(9, 4, 4, 14).round(1),
            "joined": (pd.Timestamp("2010-01-01") + days).strftime("%d/%m/%Y"),
            "job": np.where(random.random(rows) < 0.15, random.permutation(jobs), jobs),
            "gender": random.choice(["f", "m"], rows),
            "branch": [f"branch {n}" for n in random.zipf(1.6, rows) % 40],
            "in_default": (random.random(rows) < 0.02).astype(int),
        }
    )
    table.loc[random.random(rows) < 0.05, "balance"] = np.nan
    table.loc[random.random(rows) < 0.03, "job"] = None
    return table, segment


TOPICS = [
    "card payment declined shop terminal contactless pin",
    "mortgage rate house loan fixed interest deposit",
    "password login locked app phone reset code",
]


def messages(rows=150):
    random, topic = np.random.default_rng(0), np.arange(rows) % 3
    return [f"my {' '.join(random.choice(TOPICS[t].split(), 6))} please" for t in topic], topic


def orders(items=120):
    """A year's log, and each customer's kind: some buy often and little, some seldom and much."""
    random = np.random.default_rng(0)
    kind = pd.Series(np.arange(items) % 2, [f"C{number:03}" for number in range(items)])
    lines = kind.repeat(random.poisson(np.where(kind, 4, 30)) + 2)
    days = pd.to_timedelta(random.integers(0, 365, len(lines)), unit="D")
    log = {
        "customer": lines.index,
        "date": (pd.Timestamp("2025-01-01") + days).strftime("%Y-%m-%d"),
        "amount": random.lognormal(np.where(lines, 5, 2), 0.3).round(2),
    }
    return pd.DataFrame(log).sample(frac=1, random_state=0), kind
