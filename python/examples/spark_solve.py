"""Solves and rates a Parquet dataset on Spark, and adds the results to its columns.

Usage: spark-submit spark_solve.py INPUT OUTPUT [PUZZLE_COLUMN]
"""

import sys
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StringType, StructField, StructType

import bitdoku

ADDED = ["bitdoku_solution", "bitdoku_status", "bitdoku_rating"]


def with_solutions(puzzles: DataFrame, column: str = "puzzle") -> DataFrame:
    def solve(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            # Spark already runs a task on each core.
            result = bitdoku.solve(batch.column(column), threads=1)
            rated = bitdoku.rate(batch.column(column), threads=1)
            added = [result.solutions, pa.array(result.status, pa.string()), pa.array(rated.text, pa.string())]
            yield pa.RecordBatch.from_arrays(batch.columns + added, batch.schema.names + ADDED)

    # A solution has the type of its puzzle: a string, or an array of integers.
    types = [puzzles.schema[column].dataType, StringType(), StringType()]
    fields = [StructField(name, kind) for name, kind in zip(ADDED, types, strict=True)]
    return puzzles.mapInArrow(solve, StructType(puzzles.schema.fields + fields))


if __name__ == "__main__":
    source, target, *column = sys.argv[1:]
    spark = SparkSession.builder.appName("bitdoku").getOrCreate()
    with_solutions(spark.read.parquet(source), *column).write.parquet(target)
