"""What the model may call. The page's buttons call the same."""

from typing import Any

from sitr.tools import (
    advise,
    apply_remedy,
    assess_risk,
    assess_usefulness,
    brief_document,
    classify_columns,
    describe_data,
    execute_pipeline,
    explain_sitr,
    filter_rows,
    preview_release,
    query_regulations,
    update_classification,
    update_thresholds,
)
from sitr.tools.tool import Tool

TOOLS: dict[str, Tool[Any]] = {
    module.TOOL.name: module.TOOL
    for module in (
        classify_columns,
        update_classification,
        update_thresholds,
        filter_rows,
        query_regulations,
        brief_document,
        preview_release,
        assess_risk,
        assess_usefulness,
        describe_data,
        advise,
        explain_sitr,
        apply_remedy,
        execute_pipeline,
    )
}
