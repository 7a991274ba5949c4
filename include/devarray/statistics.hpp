// Statistics: moments, quantiles, reductions that skip NaN, covariance and histograms.
#pragma once

#include <devarray/matmul.hpp>
#include <devarray/reduce.hpp>
#include <devarray/sort.hpp>
#include <devarray/statistics/averages.hpp>
#include <devarray/statistics/correlating.hpp>
#include <devarray/statistics/histogramdd.hpp>
#include <devarray/statistics/histograms.hpp>
#include <devarray/statistics/order_statistics.hpp>
#include <devarray/statistics/padding.hpp>
#include <devarray/statistics/quantile_options.hpp>
