"""Currencies and units of measure, and how to convert between units."""

CURRENCY = (
    "(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SGD|HKD|KRW|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN"
    r"|ZAR|TRY|RUB|AED|IDR|NGN|(?:US|CA|AU|NZ|HK|[RACS])?\$|Rs\.?|Rp|kr|zł|[€£¥₹₩₽₺₦₱₫₪฿])"
)
UNITS = (
    r"(?:[kcmµμun]?(?:g|m|l|L|s|mol)|[kKMGT](?:B|Hz|Wh?)|Hz|lbs?|oz|ft|in|mi|mph|h|hrs?|min|sec"
    r"|(?:second|minute|hour|day|week|month|year|yr)s?|° ?[CF]?|%)[23²³.]?(?:/.+)?"
    f"|{CURRENCY}"
)

# For each thing that is measured, the sizes of its units, under the names that `bare` gives them.
_SIZES: dict[str, dict[str, float]] = {
    "mass": {
        "µg μg ug mcg": 1e-6,
        "mg": 1e-3,
        "g gm gr gram": 1,
        "oz ounce": 28.349523125,
        "lb pound": 453.59237,
        "kg kilo kilogram": 1e3,
        "tonne": 1e6,
    },
    "length": {
        "nm": 1e-9,
        "µm μm um": 1e-6,
        "mm": 1e-3,
        "cm": 1e-2,
        'in inch inche "': 0.0254,
        "ft foot feet '": 0.3048,
        "yd yard": 0.9144,
        "m meter metre": 1,
        "km kilometer kilometre": 1e3,
        "mi mile": 1609.344,
    },
    "area": {
        "sqft sq.ft ft2 ft²": 0.09290304,
        "sqm sq.m m2 m²": 1,
        "ac acre": 4046.8564224,
        "ha hectare": 1e4,
        "km2 km²": 1e6,
    },
    "volume": {"µl μl ul": 1e-6, "ml cc": 1e-3, "cl": 1e-2, "dl": 0.1, "l ltr liter litre": 1},
    "time": {"day": 1, "wk week": 7, "mo month": 365.25 / 12, "yr year": 365.25},
    "speed": {"km/h kmh kph": 1, "mph": 1.609344, "m/s": 3.6},
    "data": {"kb": 1e3, "MB Mb mb": 1e6, "gb": 1e9, "tb": 1e12},
    "frequency": {"hz": 1, "khz": 1e3, "MHz Mhz": 1e6, "ghz": 1e9},
    "power": {"mW": 1e-3, "w": 1, "kw": 1e3, "MW": 1e6, "gw": 1e9},
    "energy": {"wh": 1, "kwh": 1e3, "MWh": 1e6, "gwh": 1e9},
}
_KNOWN = {
    name: (measure, size)
    for measure, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}


def bare(unit: str) -> str:
    """`Kg` is `kg` and `years` is `year`, but `mW` is not `MW` and `ms` is not `m`."""
    unit = unit.replace(" ", "").replace("mL", "ml").replace("ML", "ml").removesuffix(".")
    unit = unit.removesuffix("s") if len(unit) > 2 and "/" not in unit else unit
    return unit if unit[:1] in "mM" and len(unit) <= 3 else unit.lower()


def conversion(unit: str, target: str) -> float | None:
    """How many of `target` make one `unit`; None if the two do not measure the same thing."""
    unit, target = bare(unit), bare(target)
    if unit == target:
        return 1
    if unit in _KNOWN and target in _KNOWN and _KNOWN[unit][0] == _KNOWN[target][0]:
        return _KNOWN[unit][1] / _KNOWN[target][1]
    return None
