// A binary min-heap of items whose values can change. Ties fall as in scipy's.
#pragma once

#include "kernels/union_find.h"

class Heap {
 public:
  explicit Heap(std::vector<double> given)
      : values(std::move(given)), size(values.size()), items(numbers_below(size)), places(items) {
    for (Index place = size / 2 - 1; place >= 0; place--) sink(place);
  }

  Index top() const { return items[0]; }
  double value(Index item) const { return values[item]; }

  void change(Index item, double value) {
    values[item] = value;
    Index place = places[item];
    for (; place && value_at((place - 1) / 2) > value; place = (place - 1) / 2) {
      swap(place, (place - 1) / 2);
    }
    sink(place);
  }

  void pop() {
    swap(0, --size);
    sink(0);
  }

 private:
  std::vector<double> values;  // by item
  Index size;
  std::vector<Index> items;   // in heap order
  std::vector<Index> places;  // of each item in that order

  double value_at(Index place) const { return values[items[place]]; }

  void sink(Index place) {
    for (Index child; (child = 2 * place + 1) < size; place = child) {
      if (child + 1 < size && value_at(child + 1) < value_at(child)) child++;
      if (value_at(place) <= value_at(child)) return;
      swap(place, child);
    }
  }

  void swap(Index a, Index b) {
    std::swap(items[a], items[b]);
    places[items[a]] = a;
    places[items[b]] = b;
  }
};
