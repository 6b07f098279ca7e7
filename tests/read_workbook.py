"""Prints a workbook as openpyxl sees it: for each sheet, its rows by column name and the cells that its charts draw."""

import json
import sys

import openpyxl


def describe(sheet):
    header, *lines = sheet.values
    return {
        "rows": [dict(zip(header, line)) for line in lines],
        "charts": [series.val.numRef.f.split("!")[1] for chart in sheet._charts for series in chart.series],
    }


sheets = {sheet.title: describe(sheet) for sheet in openpyxl.load_workbook(sys.argv[1])}
print(json.dumps(sheets, default=lambda moment: moment.date().isoformat()))
