about: >
  The 255th tag is counted like the first, by node and line and in the list of samples. A stub has no
  lines, so its tags are on none.
functions:
  name_the_others: [
    {tag: t1, do: []}, {tag: t2, do: []}, {tag: t3, do: []}, {tag: t4, do: []},
    {tag: t5, do: []}, {tag: t6, do: []}, {tag: t7, do: []}, {tag: t8, do: []},
    {tag: t9, do: []}, {tag: t10, do: []}, {tag: t11, do: []}, {tag: t12, do: []},
    {tag: t13, do: []}, {tag: t14, do: []}, {tag: t15, do: []}, {tag: t16, do: []},
    {tag: t17, do: []}, {tag: t18, do: []}, {tag: t19, do: []}, {tag: t20, do: []},
    {tag: t21, do: []}, {tag: t22, do: []}, {tag: t23, do: []}, {tag: t24, do: []},
    {tag: t25, do: []}, {tag: t26, do: []}, {tag: t27, do: []}, {tag: t28, do: []},
    {tag: t29, do: []}, {tag: t30, do: []}, {tag: t31, do: []}, {tag: t32, do: []},
    {tag: t33, do: []}, {tag: t34, do: []}, {tag: t35, do: []}, {tag: t36, do: []},
    {tag: t37, do: []}, {tag: t38, do: []}, {tag: t39, do: []}, {tag: t40, do: []},
    {tag: t41, do: []}, {tag: t42, do: []}, {tag: t43, do: []}, {tag: t44, do: []},
    {tag: t45, do: []}, {tag: t46, do: []}, {tag: t47, do: []}, {tag: t48, do: []},
    {tag: t49, do: []}, {tag: t50, do: []}, {tag: t51, do: []}, {tag: t52, do: []},
    {tag: t53, do: []}, {tag: t54, do: []}, {tag: t55, do: []}, {tag: t56, do: []},
    {tag: t57, do: []}, {tag: t58, do: []}, {tag: t59, do: []}, {tag: t60, do: []},
    {tag: t61, do: []}, {tag: t62, do: []}, {tag: t63, do: []}, {tag: t64, do: []},
    {tag: t65, do: []}, {tag: t66, do: []}, {tag: t67, do: []}, {tag: t68, do: []},
    {tag: t69, do: []}, {tag: t70, do: []}, {tag: t71, do: []}, {tag: t72, do: []},
    {tag: t73, do: []}, {tag: t74, do: []}, {tag: t75, do: []}, {tag: t76, do: []},
    {tag: t77, do: []}, {tag: t78, do: []}, {tag: t79, do: []}, {tag: t80, do: []},
    {tag: t81, do: []}, {tag: t82, do: []}, {tag: t83, do: []}, {tag: t84, do: []},
    {tag: t85, do: []}, {tag: t86, do: []}, {tag: t87, do: []}, {tag: t88, do: []},
    {tag: t89, do: []}, {tag: t90, do: []}, {tag: t91, do: []}, {tag: t92, do: []},
    {tag: t93, do: []}, {tag: t94, do: []}, {tag: t95, do: []}, {tag: t96, do: []},
    {tag: t97, do: []}, {tag: t98, do: []}, {tag: t99, do: []}, {tag: t100, do: []},
    {tag: t101, do: []}, {tag: t102, do: []}, {tag: t103, do: []}, {tag: t104, do: []},
    {tag: t105, do: []}, {tag: t106, do: []}, {tag: t107, do: []}, {tag: t108, do: []},
    {tag: t109, do: []}, {tag: t110, do: []}, {tag: t111, do: []}, {tag: t112, do: []},
    {tag: t113, do: []}, {tag: t114, do: []}, {tag: t115, do: []}, {tag: t116, do: []},
    {tag: t117, do: []}, {tag: t118, do: []}, {tag: t119, do: []}, {tag: t120, do: []},
    {tag: t121, do: []}, {tag: t122, do: []}, {tag: t123, do: []}, {tag: t124, do: []},
    {tag: t125, do: []}, {tag: t126, do: []}, {tag: t127, do: []}, {tag: t128, do: []},
    {tag: t129, do: []}, {tag: t130, do: []}, {tag: t131, do: []}, {tag: t132, do: []},
    {tag: t133, do: []}, {tag: t134, do: []}, {tag: t135, do: []}, {tag: t136, do: []},
    {tag: t137, do: []}, {tag: t138, do: []}, {tag: t139, do: []}, {tag: t140, do: []},
    {tag: t141, do: []}, {tag: t142, do: []}, {tag: t143, do: []}, {tag: t144, do: []},
    {tag: t145, do: []}, {tag: t146, do: []}, {tag: t147, do: []}, {tag: t148, do: []},
    {tag: t149, do: []}, {tag: t150, do: []}, {tag: t151, do: []}, {tag: t152, do: []},
    {tag: t153, do: []}, {tag: t154, do: []}, {tag: t155, do: []}, {tag: t156, do: []},
    {tag: t157, do: []}, {tag: t158, do: []}, {tag: t159, do: []}, {tag: t160, do: []},
    {tag: t161, do: []}, {tag: t162, do: []}, {tag: t163, do: []}, {tag: t164, do: []},
    {tag: t165, do: []}, {tag: t166, do: []}, {tag: t167, do: []}, {tag: t168, do: []},
    {tag: t169, do: []}, {tag: t170, do: []}, {tag: t171, do: []}, {tag: t172, do: []},
    {tag: t173, do: []}, {tag: t174, do: []}, {tag: t175, do: []}, {tag: t176, do: []},
    {tag: t177, do: []}, {tag: t178, do: []}, {tag: t179, do: []}, {tag: t180, do: []},
    {tag: t181, do: []}, {tag: t182, do: []}, {tag: t183, do: []}, {tag: t184, do: []},
    {tag: t185, do: []}, {tag: t186, do: []}, {tag: t187, do: []}, {tag: t188, do: []},
    {tag: t189, do: []}, {tag: t190, do: []}, {tag: t191, do: []}, {tag: t192, do: []},
    {tag: t193, do: []}, {tag: t194, do: []}, {tag: t195, do: []}, {tag: t196, do: []},
    {tag: t197, do: []}, {tag: t198, do: []}, {tag: t199, do: []}, {tag: t200, do: []},
    {tag: t201, do: []}, {tag: t202, do: []}, {tag: t203, do: []}, {tag: t204, do: []},
    {tag: t205, do: []}, {tag: t206, do: []}, {tag: t207, do: []}, {tag: t208, do: []},
    {tag: t209, do: []}, {tag: t210, do: []}, {tag: t211, do: []}, {tag: t212, do: []},
    {tag: t213, do: []}, {tag: t214, do: []}, {tag: t215, do: []}, {tag: t216, do: []},
    {tag: t217, do: []}, {tag: t218, do: []}, {tag: t219, do: []}, {tag: t220, do: []},
    {tag: t221, do: []}, {tag: t222, do: []}, {tag: t223, do: []}, {tag: t224, do: []},
    {tag: t225, do: []}, {tag: t226, do: []}, {tag: t227, do: []}, {tag: t228, do: []},
    {tag: t229, do: []}, {tag: t230, do: []}, {tag: t231, do: []}, {tag: t232, do: []},
    {tag: t233, do: []}, {tag: t234, do: []}, {tag: t235, do: []}, {tag: t236, do: []},
    {tag: t237, do: []}, {tag: t238, do: []}, {tag: t239, do: []}, {tag: t240, do: []},
    {tag: t241, do: []}, {tag: t242, do: []}, {tag: t243, do: []}, {tag: t244, do: []},
    {tag: t245, do: []}, {tag: t246, do: []}, {tag: t247, do: []}, {tag: t248, do: []},
    {tag: t249, do: []}, {tag: t250, do: []}, {tag: t251, do: []}, {tag: t252, do: []},
    {tag: t253, do: []}, {tag: t254, do: []}]
  main:
    - {tag: t1, do: [{work: 1ms, line: 1}, {call: stub}]}
    - {tag: t128, do: [{work: 2ms, line: 1}]}
    - {tag: last, do: [{work: 4ms, line: 1}, {work: 16ms, line: 2}, {call: stub}]}
    - {tag: t1, do: [{work: 32ms, line: 2}, {work: 64ms, line: 1}]}
  stub: {kind: stub, body: [{work: 8ms}]}
isolates:
  app: [{call: name_the_others}, {call: main}]
expect:
  - {tag: t1, count: 105}
  - {tag: t128, count: 2}
  - {tag: last, count: 28}
  - {tag: default, count: 0}
  - {stack: main, line: 1, self: 71}
  - {samples: 135}
