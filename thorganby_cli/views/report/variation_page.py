"""The page of `simulate --vary`: a chart for each figure that moves, with a row for each series."""

from thorganby_cli.analysis.simulation.series import Simulation
from thorganby_cli.views.report.charts import charts
from thorganby_cli.views.report.page import TEMPLATES, page_html
from thorganby_cli.views.statistics import figures, variation
from thorganby_cli.views.statistics.simulation import cautions

_MOST_CHARTS = 24


def variation_html(simulation: Simulation) -> str:
    section = variation.moving_most(simulation, _MOST_CHARTS)
    group = next((series.group for series in simulation.series if series.group), None)
    return page_html(
        TEMPLATES / "variation.html",
        [TEMPLATES / "statistics.css"],
        [],
        simulation=simulation,
        cautions=[*variation.shortfalls(simulation), *cautions(simulation)],
        heading=section.title,
        charts=charts(group, section) if group else [],
        variation=variation,
        figure_words=figures,
    )
