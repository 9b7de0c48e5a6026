"""What a part of FitExplorer may do. Each overrides only what it needs."""

from lsq_widgets.data import Pairs
from lsq_widgets.fitting import Fit
from lsq_widgets.widgets.core.widget import Json


class Part:
    # Whether the browser can draw a drag by itself while this part is shown.
    previewable = False

    def initial(self) -> Json:
        """This part's share of the student's work, as it starts."""
        return {}

    def to_fit(self, pairs: Pairs) -> Pairs:
        return pairs

    def answer(self, pairs: Pairs, work: Json, fit: Fit | None) -> Json:
        """Its share of the result, with any `verdict`. There is no fit before Fit Line."""
        return {}
