"""The HTML file, read by a parser."""

import pytest

from sitr.report.charts import MOST_BARS, loss_chart, risk_chart, svg
from tests.report.samples import LANGUAGES, MARKUP, Html


@pytest.mark.parametrize("language", LANGUAGES)
def test_headers_are_text_and_nothing_runs_or_is_fetched(awkward, language):
    page = Html(awkward, language)
    for header in (*MARKUP, "年齢 😀", "[U+202E]evil line", "<script>alert(1)</script>"):
        assert header in page.text
    assert page.tags.isdisjoint({"script", "img", "a", "link", "iframe", "b", "i"})
    assert page.attributes.isdisjoint({"src", "href"})
    assert not any(text in page.source for text in ("url(", "@import", "://", "\u202e"))
    assert page.source.count("<bdi") == page.source.count("</bdi>")
    assert f'dir="{"rtl" if language == "ar" else "ltr"}"' in page.source


def test_bars_are_to_scale_and_start_from_the_right_in_arabic():
    english, arabic = (svg(loss_chart({"age": 0.25}, lang), lang) for lang in LANGUAGES)
    assert '<rect x="0.00%" y="23" width="21.00%"' in english and 'width="84.00%"' in english
    assert '<rect x="79.00%" y="23" width="21.00%"' in arabic


def test_a_wide_table_charts_the_columns_that_lose_most():
    chart = loss_chart({f"c{n}": n / 500 for n in range(500)}, "en")
    assert len(chart.rows) == MOST_BARS and "c499" in chart.rows[0][0] and "of 500" in chart.title


def test_the_risk_chart_sets_before_beside_after():
    before = {"people": 8, "unique_people": 4, "average_risk": 0.75, "highest_risk": 1}
    after = {"people": 8, "unique_people": 0, "average_risk": 0.25, "highest_risk": 0.5}
    shares = [[bar.share for bar in bars] for _, bars in risk_chart(before, after, "en").rows]
    assert shares == [[0.5, 0], [0.75, 0.25], [1, 0.5]]
