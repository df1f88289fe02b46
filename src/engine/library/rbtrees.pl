% The interface of red-black trees, over assocs.

rb_new(t).
rb_empty(t).
rb_lookup(Key, Value, Tree) :- get_assoc(Key, Tree, Value).
rb_in(Key, Value, Tree) :- gen_assoc(Key, Tree, Value).
rb_min(Tree, Key, Value) :- min_assoc(Tree, Key, Value).
rb_max(Tree, Key, Value) :- max_assoc(Tree, Key, Value).

rb_insert(Tree, Key, Value, New) :- put_assoc(Key, Tree, Value, New).
rb_insert_new(Tree, Key, Value, New) :- \+ get_assoc(Key, Tree, _), put_assoc(Key, Tree, Value, New).
rb_update(Tree, Key, Value, New) :- get_assoc(Key, Tree, _, New, Value).
rb_update(Tree, Key, Old, Value, New) :- get_assoc(Key, Tree, Old, New, Value).

rb_delete(Tree, Key, New) :- del_assoc(Key, Tree, _, New).
rb_delete(Tree, Key, Value, New) :- del_assoc(Key, Tree, Value, New).
rb_del_min(Tree, Key, Value, New) :- del_min_assoc(Tree, Key, Value, New).
rb_del_max(Tree, Key, Value, New) :- del_max_assoc(Tree, Key, Value, New).

rb_keys(Tree, Keys) :- assoc_to_keys(Tree, Keys).
rb_visit(Tree, Pairs) :- assoc_to_list(Tree, Pairs).
rb_size(Tree, Size) :- assoc_to_list(Tree, Pairs), length(Pairs, Size).
list_to_rbtree(Pairs, Tree) :- sort(Pairs, Sorted), ord_list_to_assoc(Sorted, Tree).
ord_list_to_rbtree(Pairs, Tree) :- ord_list_to_assoc(Pairs, Tree).
