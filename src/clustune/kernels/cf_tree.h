// BIRCH's tree, making scikit-learn's choices in its order.
//
// `Space` does the arithmetic, on the entries of one node at a time. An entry stands for some rows:
// in a leaf a subcluster, and elsewhere all rows under a child.
#pragma once

#include <deque>
#include <vector>

#include "native/arrays.h"

template <class Space>
class Tree {
 public:
  using Entries = typename Space::Entries;

  Tree(Space& space, Index branching) : space(space), branching(branching) {}

  void insert(Index row) {
    if (!insert_under(*root, row)) return;
    Node& above = nodes.emplace_back();
    above.children.push_back(root);
    split(above, 0);
    root = &above;
  }

  template <class Visit>
  void for_leaves(Visit visit) const {
    for (const Node* leaf = &nodes.front(); leaf; leaf = leaf->next) visit(leaf->entries);
  }

 private:
  struct Node {
    Entries entries;
    std::vector<Node*> children;  // none in a leaf
    Node* next = nullptr;         // at the same depth
  };

  Space& space;
  const std::size_t branching;
  std::deque<Node> nodes = std::deque<Node>(1);
  Node* root = &nodes.front();

  // Whether that leaves the node too full.
  bool insert_under(Node& node, Index row) {
    if (!node.entries.size()) {
      space.append(node.entries, row);
      return false;
    }
    const Index place = space.closest(node.entries, row);
    if (node.children.empty()) {
      if (!space.absorb(node.entries, place, row)) space.append(node.entries, row);
    } else if (insert_under(*node.children[place], row)) {
      split(node, place);
    } else {
      space.update(node.entries, place, row);
    }
    return node.entries.size() > branching;
  }

  // Share a child's entries between it and a new node, around the two that are farthest apart.
  void split(Node& above, Index place) {
    Node& node = *above.children[place];
    Node& twin = nodes.emplace_back();
    const std::vector<bool> stays = space.sides(node.entries);
    Node full = std::move(node);
    node = {{}, {}, &twin};
    twin.next = full.next;
    for (std::size_t i = 0; i < stays.size(); i++) {
      Node& side = stays[i] ? node : twin;
      space.move(full.entries, i, side.entries);
      if (!full.children.empty()) side.children.push_back(full.children[i]);
    }
    space.summarize(node.entries, above.entries, place);
    space.summarize(twin.entries, above.entries, above.children.size());
    above.children.push_back(&twin);
  }
};
